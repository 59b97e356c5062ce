/** Keeps its state within a degree of the target, so that the relay does not chatter. */
export class Heater {
    on = false

    constructor (target) {
        this.target = target
    }

    update (celsius) {
        if (celsius < this.target - 1) this.on = true
        if (celsius > this.target + 1) this.on = false
    }
}
