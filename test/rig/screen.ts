import type { Terminal as Emulator, IBufferCell, IBufferLine } from '@xterm/headless'

function colourCode(layer: 38 | 48, colour: number, isRgb: boolean): string {
  return isRgb ? `${layer};2;${colour >> 16};${(colour >> 8) & 255};${colour & 255}` : `${layer};5;${colour}`
}

/** The parameters of the colour code that draws a cell. Empty for a plain one. */
function styleOf(cell: IBufferCell): string {
  const codes = [
    cell.isBold() && 1,
    cell.isDim() && 2,
    cell.isItalic() && 3,
    cell.isUnderline() && 4,
    cell.isInverse() && 7,
    cell.isStrikethrough() && 9,
    !cell.isFgDefault() && colourCode(38, cell.getFgColor(), cell.isFgRGB()),
    !cell.isBgDefault() && colourCode(48, cell.getBgColor(), cell.isBgRGB()),
  ]

  return codes.filter(Boolean).join(';')
}

/** Each change of style starts with a reset, and a row ends plain, so any row can be read alone. */
function styledText(row: IBufferLine): string {
  let [text, style] = ['', '']
  for (let column = 0; column < row.length; column++) {
    const cell = row.getCell(column)
    // A wide character's second cell has no width.
    if (!cell?.getWidth()) continue
    const next = styleOf(cell)
    if (next !== style) text += `\x1b[0${next && `;${next}`}m`
    text += cell.getChars() || ' '
    style = next
  }

  return style ? `${text}\x1b[0m` : text
}

/** The visible rows, each with a newline and no spaces at its end. */
export function screenOf({ buffer, rows, cols }: Emulator, isStyled: boolean): string {
  const visible = Array.from({ length: rows }, (_, y) => buffer.active.getLine(buffer.active.baseY + y) ?? []).flat()

  return visible
    .map(row => `${(isStyled ? styledText(row) : row.translateToString(true, 0, cols)).trimEnd()}\n`)
    .join('')
}
