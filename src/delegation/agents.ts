import type { Tier } from '../core/tiers'

/** The agents in agents/, each with the tier that its definition's model and effort stand for. */
const TIERED = new Map<string, Tier>([
  ['tiergear:grunt', 'trivial'],
  ['tiergear:scout', 'quick'],
  ['tiergear:verifier', 'quick'],
  ['tiergear:builder', 'standard'],
  ['tiergear:architect', 'deep'],
])

const READ_ONLY: readonly string[] = ['Explore', 'tiergear:scout', 'tiergear:verifier']

export const tierOfAgent = (agent: string): Tier | undefined => TIERED.get(agent)

export const isReadOnlyAgent = (agent: string): boolean => READ_ONLY.includes(agent)

const FRONTMATTER = /^\uFEFF?\s*---[ \t]*\r?\n([\s\S]*?)\n---/

/** What an agent's Markdown file says of it. Undefined for a file that defines none. */
export function parseDefinition(text: string): { name: string; isRouteNamed: boolean } | undefined {
  const lines = FRONTMATTER.exec(text)?.[1]?.split('\n') ?? []
  const field = (name: string): string | undefined =>
    lines
      .find(line => line.split(':', 1)[0]?.trimEnd().toLowerCase() === name)
      ?.replace(/^[^:]*:|\s#.*|["']/g, '')
      .trim()
  const name = field('name')
  // A limit on turns was set for the model that it runs on, and a pause or a send-back would use them up.
  const isRouteNamed = [field('model'), field('effort'), field('maxturns')].some(
    value => value && value.toLowerCase() !== 'inherit',
  )

  return name ? { name, isRouteNamed } : undefined
}
