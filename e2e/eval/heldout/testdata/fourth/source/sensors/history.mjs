/** The newest values of one sensor. */
export class History {
    #values = []

    constructor (size) {
        this.size = size
    }

    push (value) {
        this.#values.push(value)
        if (this.#values.length > this.size) this.#values.shift()
    }

    latest () {
        return this.#values.at(-1)
    }
}
