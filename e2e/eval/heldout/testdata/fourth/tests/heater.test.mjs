import assert from 'node:assert/strict'
import test from 'node:test'
import { Heater } from '../source/control/heater.mjs'

test('the heater stays on near the target', () => {
    const heater = new Heater(12)
    heater.update(9)
    heater.update(12.5)
    assert.equal(heater.on, true)
})
