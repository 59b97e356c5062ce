export const MAX_CHARS_PER_SECOND = 17;
export const MAX_LINE_LENGTH = 42;
