/** One moment of a long step. `total` is absent while it is unknown, as when a file is streamed. */
export interface Progress {
  step: string;
  done: number;
  total?: number;
  unit?: 'rows' | 'texts' | 'bytes';
}

export type OnProgress = (progress: Progress) => void;
