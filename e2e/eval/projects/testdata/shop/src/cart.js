// A cart is an array of { sku, price, quantity }.
export function addItem(cart, item) {
  if (!cart.some((line) => line.sku === item.sku)) return [...cart, item];
  return cart.map((line) =>
    line.sku === item.sku ? { ...line, quantity: line.quantity + item.quantity } : line,
  );
}

export function subtotal(cart) {
  return cart.reduce((sum, line) => sum + line.price * line.quantity, 0);
}
