// A member is { first, last, age }.
export function fullName(member) {
  return `${member.first} ${member.last}`;
}

export function isAdult(member) {
  return member.age >= 18;
}
