export interface Shape {
  side: number;
}
export enum Colour {
  Blue,
}
export class Square implements Shape {
  constructor(public side: number) {}
  area(): number {
    if (this.side < 0) throw new RangeError("negative");
    return this.side ** 2;
  }
}
