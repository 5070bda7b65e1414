import { InputError, type InputErrorCode } from '../base/errors.js';

/** A refusal whose status does not follow from its code. */
export class HttpError extends InputError {
  constructor(
    readonly status: number,
    ...rest: ConstructorParameters<typeof InputError>
  ) {
    super(...rest);
  }
}

const STATUSES: Partial<Record<InputErrorCode, number>> = {
  unauthorised: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'too-little-data': 409,
  cancelled: 409,
  'over-limit': 413,
  'rate-limited': 429,
  overloaded: 503,
  unavailable: 503,
  'encoder-unavailable': 503,
  'bad-workspace': 503,
};

export const MEANINGS = {
  400: 'The request does not fit its schema.',
  401: 'A token is missing, unknown or revoked.',
  403: 'The token, Host or Origin does not allow it.',
  404: 'There is no such thing.',
  409: "It can't be done as things stand.",
  413: 'It is past a limit.',
  415: 'The body is not JSON.',
  422: "It fits the schema, but a value can't be used.",
  429: 'Too many requests. See Retry-After.',
  500: 'Our own failure.',
  503: 'The server is overloaded or stopping, or something that it needs is out of reach.',
};

export interface Failure {
  status: number;
  error: { code: InputErrorCode | 'internal'; message: string };
}

export function failureOf(error: unknown): Failure {
  if (!(error instanceof InputError))
    return {
      status: 500,
      error: {
        code: 'internal',
        message:
          "Stilltrue failed, through no fault of the request. The server's log has the trace; please report it.",
      },
    };
  const { code, message } = error;
  return {
    status: error instanceof HttpError ? error.status : (STATUSES[code] ?? 422),
    error: { code, message },
  };
}
