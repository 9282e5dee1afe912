/** What `tiergear init` can write. */
export const EXAMPLES = {
  floors: {
    floors: [
      {
        tier: 'deep',
        words: ['authenticat*', 'authoriz*', 'billing', 'payment*', 'migration*', 'deadlock*', 'race condition*'],
        paths: ['auth/', 'billing/', 'migrations/'],
      },
    ],
  },
  // The Main Flow of Matt Pocock's skills. Without its plugin's name, code-review would be Claude Code's own.
  'main-flow': {
    stages: {
      'grill-with-docs': 'deep',
      'to-spec': 'deep',
      'to-tickets': 'standard',
      implement: 'deep',
      'implement-spec': 'deep',
      tdd: 'deep',
      'mattpocock-skills:code-review': 'deep',
      retro: 'standard',
    },
    tickets: ['**/issues/*.md'],
  },
}

export type Example = keyof typeof EXAMPLES
export const EXAMPLE_NAMES = Object.keys(EXAMPLES) as Example[]
