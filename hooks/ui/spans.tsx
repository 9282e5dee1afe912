import type { Elements, RenderElement, RenderSurface, TextProps } from 'claude-code'
import type { Span, Tone } from '../../src/display/spans'

/** The elements that every surface has. */
export type Ui = Pick<Elements[RenderSurface], 'Box' | 'Text' | 'Button' | 'Select'>

const STYLES: Record<Tone, TextProps> = {
  quiet: { dimColor: true },
  plain: {},
  accent: { color: 'suggestion' },
  warning: { color: 'warning' },
}

export function drawSpans({ Text }: Ui, spans: readonly Span[], wrap: TextProps['wrap'] = 'wrap'): RenderElement {
  return (
    <Text wrap={wrap}>
      {spans.map(({ text, tone }) => (
        <Text {...STYLES[tone]}>{text}</Text>
      ))}
    </Text>
  )
}
