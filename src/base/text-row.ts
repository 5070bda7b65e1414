/** What a model said about a text. Many teams log no more than the class and its confidence. */
export interface LoggedPrediction {
  prediction: string;
  /** From 0 to 1. */
  confidence?: number;
  /** By class name, each from 0 to 1. */
  scores?: Record<string, number>;
  /** Made out of fold, by a model that had fewer rows to learn from than the one in use. */
  heldOut?: true;
}

/** One labeller's answer among several. */
export interface Vote {
  /** Null for a skip. */
  label: string | null;
  labeller?: string;
  time?: string;
}

/** One record of a user's file or array, after its columns have been recognised. */
export interface TextRow {
  /** The record's own id, or its position among the records, from 1. */
  id: string;
  /** Where a person would look for it: the row of a sheet, the line of a file or the place in an array. */
  line: number;
  /** Empty when the record has none. */
  text: string;
  /** The file has no text column, and only adds to stored texts by their ids. */
  textless?: true;

  /** Trimmed, with `5.0` written as `5`. Compare labels through `classKey`. */
  label?: string;
  /** From a `votes` column or a labelling tool. */
  votes?: Vote[];
  /** The file has no labels but the votes, so `label` is their majority. */
  isVoted?: true;
  /** Milliseconds since 1970, in UTC. */
  time?: number;
  language?: string;
  logged?: LoggedPrediction;
  /** These two only in a workspace. In a file they are among the other columns. */
  rating?: number | null;
  item?: string | null;
  /** Every other column. */
  metadata: Record<string, unknown>;
}

/** Rows that can be read any number of times, in the same order, without holding them all. */
export interface RowSource {
  /** For messages: the path as given, `standard input`, or the name given to an array. */
  readonly name: string;
  /** What the reader left out or assumed. Complete once the rows have been read to the end. */
  readonly notes: readonly string[];
  chunks(): AsyncIterable<TextRow[]>;
}
