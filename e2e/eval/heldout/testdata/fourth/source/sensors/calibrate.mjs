const OFFSETS = { north: 0.5, south: -0.25 }

export const calibrate = ({ sensor, value }) => ({ sensor, value: value + (OFFSETS[sensor] ?? 0) })
