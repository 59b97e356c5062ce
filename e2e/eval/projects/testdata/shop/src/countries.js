// The countries that we deliver to, and how many days a parcel takes.
const COUNTRIES = {
  AR: {
    name: "Argentina",
    days: 5,
  },
  AT: {
    name: "Austria",
    days: 4,
  },
  AU: {
    name: "Australia",
    days: 6,
  },
  BE: {
    name: "Belgium",
    days: 8,
  },
  BG: {
    name: "Bulgaria",
    days: 3,
  },
  BR: {
    name: "Brazil",
    days: 3,
  },
  CA: {
    name: "Canada",
    days: 7,
  },
  CH: {
    name: "Switzerland",
    days: 3,
  },
  CL: {
    name: "Chile",
    days: 5,
  },
  CY: {
    name: "Cyprus",
    days: 7,
  },
  CZ: {
    name: "Czechia",
    days: 3,
  },
  DE: {
    name: "Germany",
    days: 7,
  },
  DK: {
    name: "Denmark",
    days: 4,
  },
  EE: {
    name: "Estonia",
    days: 3,
  },
  EG: {
    name: "Egypt",
    days: 3,
  },
  ES: {
    name: "Spain",
    days: 6,
  },
  FI: {
    name: "Finland",
    days: 6,
  },
  FR: {
    name: "France",
    days: 3,
  },
  GH: {
    name: "Ghana",
    days: 4,
  },
  GR: {
    name: "Greece",
    days: 3,
  },
  HR: {
    name: "Croatia",
    days: 7,
  },
  HU: {
    name: "Hungary",
    days: 6,
  },
  IE: {
    name: "Ireland",
    days: 3,
  },
  IN: {
    name: "India",
    days: 7,
  },
  IS: {
    name: "Iceland",
    days: 3,
  },
  IT: {
    name: "Italy",
    days: 4,
  },
  JP: {
    name: "Japan",
    days: 8,
  },
  KE: {
    name: "Kenya",
    days: 8,
  },
  LT: {
    name: "Lithuania",
    days: 7,
  },
  LU: {
    name: "Luxembourg",
    days: 3,
  },
  LV: {
    name: "Latvia",
    days: 7,
  },
  MA: {
    name: "Morocco",
    days: 7,
  },
  MT: {
    name: "Malta",
    days: 6,
  },
  MX: {
    name: "Mexico",
    days: 3,
  },
  NL: {
    name: "Netherlands",
    days: 4,
  },
  NO: {
    name: "Norway",
    days: 6,
  },
  NP: {
    name: "Nepal",
    days: 3,
  },
  PE: {
    name: "Peru",
    days: 7,
  },
  PL: {
    name: "Poland",
    days: 4,
  },
  PT: {
    name: "Portugal",
    days: 5,
  },
  RO: {
    name: "Romania",
    days: 6,
  },
  SE: {
    name: "Sweden",
    days: 4,
  },
  SG: {
    name: "Singapore",
    days: 7,
  },
  SI: {
    name: "Slovenia",
    days: 3,
  },
  SK: {
    name: "Slovakia",
    days: 7,
  },
  TH: {
    name: "Thailand",
    days: 5,
  },
  TR: {
    name: "Turkey",
    days: 7,
  },
  UY: {
    name: "Uruguay",
    days: 8,
  },
  VN: {
    name: "Vietnam",
    days: 4,
  },
  ZA: {
    name: "South Africa",
    days: 3,
  },
};

export function countryName(code) {
  return COUNTRIES[code].name;
}

export function deliveryDays(code) {
  return COUNTRIES[code].days;
}
