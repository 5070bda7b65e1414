/** Whether objects and arrays lie inside each other more than `room` deep, which would overflow a stack later. */
export function isTooDeep(value: unknown, room: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((inner) => isTooDeep(inner, room - 1));
}
