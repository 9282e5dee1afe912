import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { TIERS } from '../../src/core/tiers'
import { type Example, examplesOf, type Row } from './examples'
import { repeatableRandom, shuffled } from './random'

const DATA_FOLDER = fileURLToPath(new URL('data/', import.meta.url))

/** docs/embedded-judge.md gives the format. */
const LINE = /^(\+?)([0-4])([fsn]*) (?:(.+) => )?(.+)$/s
const PLAIN_REPLIES = [null, 'Done.', 'What would you like to do next?']

function conversationsIn(file: string): Row[][] {
  const conversations: Row[][] = []
  let session = ''
  for (const [at, line] of readFileSync(DATA_FOLDER + file, 'utf8')
    .split('\n')
    .entries()) {
    if (line.trim() === '' || line.trim().startsWith('#')) continue
    const [, goesOn, rank, flags = '', reply, prompt] = LINE.exec(line.trim().replaceAll('\\n', '\n')) ?? []
    const tier = TIERS[Number(rank)]
    if (!tier || !prompt) throw new Error(`${file}, line ${at + 1}: expected a tier from 0 to 4, then a prompt`)
    if (!goesOn || conversations.length === 0) {
      session = `${file}:${at}`
      conversations.push([])
    }
    conversations.at(-1)?.push({
      id: `${file}:${at}`,
      repo: session,
      session,
      lang: file,
      prompt,
      previousReply: reply ?? null,
      tier,
      follows: flags.includes('f'),
      stuck: flags.includes('s'),
      newTask: flags.includes('n'),
    })
  }

  return conversations
}

/** Puts every second prompt after another, to teach that a prompt which shows its work keeps its tier anywhere. */
function paired(prompts: readonly Row[]): Row[] {
  return prompts.map((row, at) => {
    const opener = prompts[at - 1]
    if (at % 2 === 0 || !opener) return row
    const previousReply = PLAIN_REPLIES[at % PLAIN_REPLIES.length] ?? null

    return { ...row, repo: opener.repo, session: opener.session, previousReply, newTask: undefined }
  })
}

/** The project's own model-labelled prompts, from data/*.txt. */
export function readWritten(): Example[] {
  const files = readdirSync(DATA_FOLDER).filter(name => name.endsWith('.txt'))
  const conversations = files.sort().flatMap(conversationsIn)
  const lone = conversations.filter(rows => rows.length === 1).flat()
  const longer = conversations.filter(rows => rows.length > 1).flat()

  return examplesOf([...longer, ...paired(shuffled(lone, repeatableRandom()))], true)
}
