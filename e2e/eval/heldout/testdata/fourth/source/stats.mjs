/** @param {number[]} values */
export const mean = values => values.reduce((a, b) => a + b, 0) / values.length

/** @param {number[]} values */
export const median = values => {
    const sorted = [...values].sort((a, b) => a - b)
    const half = Math.floor(sorted.length / 2)
    return sorted.length % 2 ? sorted[half] : mean([sorted[half - 1], sorted[half]])
}
