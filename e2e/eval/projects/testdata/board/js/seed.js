export const SEED = [
  { id: 1, title: "Water the plants", done: true },
  { id: 2, title: "Call the dentist", done: false },
  { id: 3, title: "Book the train", done: false },
];
