/** A parsed JSON object of which nothing is known yet. */
export type Json = Record<string, unknown>;

/** Whether the value is an object and not an array. */
export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is an object, else an empty one, so that foreign JSON can be walked without checks. */
export function object(value: unknown): Json {
  return isObject(value) ? value : {};
}

/** The objects in the value if it is an array, else none. */
export function objects(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** The value if it is a string, else an empty one. */
export function string(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** The parsed text, or undefined if it isn't JSON. */
export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
