import assert from 'node:assert/strict'
import test from 'node:test'
import { mean, median } from '../source/stats.mjs'

test('mean', () => {
    assert.equal(mean([18, 20, 25]), 21)
})

test('median of a cool morning', () => {
    assert.equal(median([11, 8, 9, 14, 12]), 11)
})
