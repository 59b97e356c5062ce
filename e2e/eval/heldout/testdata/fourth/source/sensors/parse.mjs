/**
 * Turns a line from the serial port, such as 'north:21.5', into a reading.
 * @param {string} line
 */
export const parseReading = line => {
    const [sensor, rest] = line.split(':')
    const [digits] = rest.match(/\d+(\.\d+)?/)
    return { sensor, value: Number(digits) }
}
