// Stock is an object from sku to the number of units.
export function inStock(stock, sku) {
  return (stock[sku] ?? 0) > 0;
}

export function reserve(stock, sku, quantity) {
  return { ...stock, [sku]: stock[sku] - quantity };
}
