const SECONDS_PER_PERCENT = 3

/** How long the pump runs to bring the soil to the wanted moisture. */
export const wateringSeconds = (moisture, wanted) => {
    if (moisture >= wanted) return 0
    return (wanted - moisture) * SECONDS_PER_PERCENT
}
