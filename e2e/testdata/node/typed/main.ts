import { Colour, Shape, Square } from "./shape";
const shape: Shape = new Square(2);
console.log(Colour[0], (shape as Square).area());
new Square(-1).area();
