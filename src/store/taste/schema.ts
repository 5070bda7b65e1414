import type { ColumnType } from 'kysely';
import type { TasteItem } from '../../base/taste-event.js';

type Json<Value> = ColumnType<Value, string, string>;

/** An event as a list, which takes a third of an object's room. */
export type PackedEvent = (string | number | null)[];

export interface CatalogueTables {
  /** Ids are negative, so that alerts can be kept with the tasks'. */
  catalogues: {
    id: number;
    name: string;
    secret: string;
    revision: number;
    settings: Json<object>;
    detail: Json<object>;
  };
  catalogue_items: { catalogue: number; id: string; revision: number; body: Json<TasteItem> };
  /** All of a user's imported events in one row, since they are always read together. */
  histories: { catalogue: number; user: string; oldest: number; body: Json<PackedEvent[]> };
  catalogue_versions: {
    catalogue: number;
    kind: 'ranker' | 'template';
    version: number;
    detail: Json<object>;
  };
  catalogue_log: { catalogue: number; number: number; time: number; kind: string; message: string };
  /** Only a cache: it can be made again from the events. */
  scene_parts: { catalogue: number; part: number; base64: string };
  blurbs: { catalogue: number; item: string; template: number; text: string; score: number };
}

export interface SlateTables {
  /** Events as they happen. */
  live_events: { catalogue: number; user: string; hash: number; time: number; body: Json<PackedEvent> };
  slates: {
    catalogue: number;
    id: string;
    user: string;
    time: number;
    genre: string | null;
    body: Json<object>;
  };
}
