export function findProducts(products, query) {
  return products.filter((product) => product.name.includes(query));
}
