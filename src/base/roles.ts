/** What a token allows. An admin may do everything; each operation names any other role that may call it. */
export const CALLER_ROLES = ['admin', 'labeller', 'client'] as const;
export type CallerRole = (typeof CALLER_ROLES)[number];
