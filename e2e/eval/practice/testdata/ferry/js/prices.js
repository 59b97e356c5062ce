// In pence.
export const PASSENGER_PRICE = 450;
export const BIKE_PRICE = 200;
