import assert from 'node:assert/strict'
import test from 'node:test'
import { parseReading } from '../source/sensors/parse.mjs'

test('a line has a sensor and a value', () => {
    assert.deepEqual(parseReading('north:21.5'), { sensor: 'north', value: 21.5 })
})
