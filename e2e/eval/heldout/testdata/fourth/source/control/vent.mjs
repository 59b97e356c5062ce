import { VENT_OPENS_AT } from '../limits.mjs'

/** How far the vent is open, in percent. */
export const ventOpening = celsius => Math.min(100, Math.max(0, (celsius - VENT_OPENS_AT) * 20))
