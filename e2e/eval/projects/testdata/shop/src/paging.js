// Pages are numbered from 1.
export function pageOf(items, page, size) {
  return items.slice((page - 1) * size, page * size);
}

export function pageCount(items, size) {
  return Math.ceil(items.length / size);
}
