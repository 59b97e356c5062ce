export const FROST_LIMIT = 2
export const HEAT_LIMIT = 32
export const VENT_OPENS_AT = 24
