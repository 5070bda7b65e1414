import writeWorkbook, { type Cell as SheetCell } from 'write-excel-file/node';
import { overLimit } from './limits.js';
import type { Cell } from './tabulate.js';

const CELL_CHARACTERS = 32_767;
// The workbook is built in memory.
const MOST_ROWS = 200_000;
const USE_CSV = 'Write a .csv or .jsonl file instead.';

/** The first row is the header. */
export async function workbookBytes(rows: AsyncIterable<Cell[]>): Promise<Buffer> {
  const sheet: SheetCell[][] = [];
  let widths: { width: number }[] = [];
  for await (const cells of rows) {
    if (sheet.length === 0) widths = cells.map((name) => ({ width: name === 'text' ? 90 : 18 }));
    if (sheet.length > MOST_ROWS) throw overLimit('The workbook', MOST_ROWS, 'rows', USE_CSV);
    if (cells.some((cell) => typeof cell === 'string' && cell.length > CELL_CHARACTERS)) {
      throw overLimit(
        `Row ${sheet.length + 1} of the workbook`,
        CELL_CHARACTERS,
        'characters in a cell',
        USE_CSV,
      );
    }
    sheet.push(cells.map(sheetCell));
  }
  return writeWorkbook(sheet, { columns: widths, stickyRowsCount: 1 }).toBuffer();
}

/** The text format keeps a cell from becoming a formula or a date when it is edited. */
function sheetCell(cell: Cell): SheetCell {
  if (typeof cell !== 'string') return cell ?? null;
  return { type: String, value: escaped(cell), format: '@', wrap: true, alignVertical: 'top' };
}

/** XML can't hold control characters, so the format spells them `_x0007_`. */
function escaped(text: string): string {
  return text.replace(
    /[^\P{Cc}\t\n]|[\ufffd-\uffff]|_(?=x[\da-fA-F]{4})/gu,
    (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
}
