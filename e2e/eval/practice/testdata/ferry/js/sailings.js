export const SAILINGS = [
  { time: "07:15", to: "Holm", minutes: 25 },
  { time: "08:40", to: "Westray", minutes: 95 },
  { time: "11:00", to: "Holm", minutes: 25 },
  { time: "13:30", to: "Eday", minutes: 70 },
  { time: "17:45", to: "Westray", minutes: 95 },
];
