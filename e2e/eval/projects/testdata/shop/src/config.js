export const TAX_RATE = 0.2;
export const SHIPPING_FEE = 495;
export const FREE_SHIPPING_FROM = 5000;
