import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { expect, it } from 'vitest'
import { REPO } from './rig/world'

const sourcesIn = folder =>
  readdirSync(join(REPO, folder), { recursive: true })
    .map(name => `${folder}/${name.replaceAll('\\', '/')}`)
    .filter(path => /\.tsx?$/.test(path))
    .map(path => ({ path, text: readFileSync(join(REPO, path), 'utf8') }))
const sources = ['src', 'hooks', 'bin'].flatMap(sourcesIn)
const topicOf = path => posix.dirname(path).split('/').slice(0, 2).join('/')

it('imports one way between the folders of src/ and hooks/', () => {
  const uses = new Map()
  for (const { path, text } of sources.filter(({ path }) => !path.startsWith('bin/'))) {
    const imported = [...text.matchAll(/from '(\.[^']*)'/g)].map(([, to]) => topicOf(posix.join(dirname(path), to)))
    uses.set(
      topicOf(path),
      new Set([...(uses.get(topicOf(path)) ?? []), ...imported.filter(to => to !== topicOf(path))]),
    )
  }
  expect([...uses.get('src/core')]).toEqual([])
  for (let size = 0; size !== uses.size; ) {
    size = uses.size
    for (const [topic, used] of uses) if (![...used].some(to => uses.has(to))) uses.delete(topic)
  }
  expect(uses).toEqual(new Map())
})

it('gives each exported type a name of its own', () => {
  const names = sources.flatMap(({ text }) =>
    [...text.matchAll(/^export (?:type|(?:abstract )?class) (\w+)/gm)].map(([, name]) => name),
  )
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([])
})
