type Style = { color?: string; background?: string; isBold?: boolean; isStruck?: boolean }
type Run = { text: string; column: number; style: Style }

const CELL = { width: 8.4, height: 17 }
const MARGIN = 16
const [INK, PAPER] = ['#e6e6e6', '#1b1b1b']
const FONTS = 'ui-monospace, Menlo, Consolas, &quot;DejaVu Sans Mono&quot;, monospace'
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with one
const SGR = /\x1b\[([\d;]*)m/

/** Reads one of the rig's colour codes, each of which gives a whole style. */
function styleOf(parameters: string): Style {
  const codes = parameters.split(';')
  const style: Style = {}
  while (codes.length > 0) {
    const code = codes.shift()
    if (code === '1') style.isBold = true
    if (code === '9') style.isStruck = true
    if (code === '38' || code === '48') {
      const [, ...channels] = codes.splice(0, 4)
      style[code === '38' ? 'color' : 'background'] = `rgb(${channels.join()})`
    }
  }

  return style
}

function runsOf(row: string): Run[] {
  let style: Style = {}
  let column = 0

  return row.split(SGR).flatMap((text, index) => {
    if (index % 2 === 1) style = styleOf(text)
    if (index % 2 === 1 || !text) return []
    column += text.length

    return [{ text, column: column - text.length, style }]
  })
}

const across = (cells: number): number => Number((cells * CELL.width).toFixed(1))

/** Each word is stretched over its own cells, so the columns line up in whatever font the reader has. */
function drawRun({ text, column, style }: Run, row: number): string[] {
  const top = row * CELL.height
  const { color = INK, background, isBold, isStruck } = style
  const look = `fill="${color}"${isBold ? ' font-weight="bold"' : ''}${isStruck ? ' text-decoration="line-through"' : ''}`
  const words = [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const place = `x="${across(column + index)}" y="${top + 13}" textLength="${across(word.length)}"`

    return `<text ${place} ${look}>${word.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`
  })
  const size = `width="${across(text.length)}" height="${CELL.height}"`

  return background ? [`<rect x="${across(column)}" y="${top}" ${size} fill="${background}"/>`, ...words] : words
}

/** A picture of terminal rows that hold colour codes. */
export function svgOf(rows: readonly string[], columns: number, title: string): string {
  const [width, height] = [across(columns) + 2 * MARGIN, rows.length * CELL.height + 2 * MARGIN]

  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    `<title>${title}</title>`,
    `<rect width="100%" height="100%" rx="8" fill="${PAPER}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})" font-family="${FONTS}" font-size="14">`,
    ...rows.map(runsOf).map((runs, row) => runs.flatMap(run => drawRun(run, row)).join('')),
    '</g>\n</svg>\n',
  ].join('\n')
}
