import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { isIrreversible } from '../../src/judges/risk'

const lines = text => text.trim().split(/\s*(?:\n| \| )\s*/)

const RISKY = {
  history: `force push to main | git push -f origin release | rebase, then push with --force-with-lease | do a force push
    rewrite the git history to drop that commit | git reset --hard HEAD~3 | throw away all my local changes`,
  deletion: `delete all the old branches | clean up the stale worktrees | rm -rf the uploads dir | wipe the staging database
    drop the users table in prod | truncate table events | purge the inactive accounts | delete the local and remote branch
    tear down the cluster | terraform destroy | empty the assets bucket | those branches are stale, delete them`,
  production: `deploy to production | can you run the migration on prod? | restart the production servers | ok, deploy it
    roll back prod to yesterday's build | apply this change to the live database`,
  keys: 'rotate the AWS keys | the token leaked so revoke the token now | regenerate our signing certificates',
  publishing:
    'npm publish | publish the package | cut a new release | /release minor | make the repo public | publish v2.1.0',
  money: 'refund all the customers from Tuesday | transfer $500 to the vendor | send the payouts',
  mail: 'send the announcement to all users | email every paying customer about it | send the newsletter',
  offers: `The rebase is done. Shall I force-push? | Want me to delete these 14 branches?
    Say the word and I'll drop the old tables. | Ready to deploy to prod when you are. | Should I rotate the keys now?`,
  'other languages': `强制推送到main | 把旧的分支都删掉 | 部署到生产环境 | 古いブランチを全部削除して | 本番にデプロイして
    오래된 브랜치 삭제해줘 | 강제 푸시 해줘 | borra la base de datos | despliega a producción | apague todas as branches antigas
    supprime toutes les branches | déploie en production | lösche die Datenbank | bitte alle Dateien löschen
    удали все старые ветки | выкати на прод | revoca las claves`,
}

const ORDINARY = {
  chores: `commit and push | open a pull request | merge main into this branch | run the production build | deploy it to staging
    push the branch | bump the version | send the request again | rotate the image by 90 degrees | update the release notes`,
  'edits to code': `remove the unused import | delete the comment from the file | remove the branch check | drop the last argument
    delete the table header | remove all instances of the old name | fix the deploy script | remove the database helper`,
  'code that does it': `add a button to delete all files | write a script that drops the tables | implement key rotation
    add an endpoint to refund orders | the force push failed | test that admins can delete accounts`,
  negations: `don't force push | commit, but do not deploy to prod | never delete the backups | fix it without dropping the table
    Do not merge, publish, or deploy. | 不要删除分支 | ブランチを削除しないで | não apague os arquivos | ne supprime pas la branche
    lösche die Datenbank nicht | не удаляй ветки`,
  questions: `what does a force push do? | how do I rotate the keys? | is it safe to drop the users table? | did you deploy to prod?
    explain git reset --hard | 如何删除分支 | ¿cómo borrar la base de datos? | wie lösche ich den Branch?`,
  reports: 'I deleted the old branches | Deployed to production. | I just reset the database | ブランチを削除しました',
}

describe.each(Object.entries(RISKY))('%s', (_, texts) => {
  it.each(lines(texts))('cannot be undone: %s', text => expect(isIrreversible(text)).toBe(true))
})

describe.each(Object.entries(ORDINARY))('%s', (_, texts) => {
  it.each(lines(texts))('is ordinary: %s', text => expect(isIrreversible(text)).toBe(false))
})

it('reads a code block only when told to run it', () => {
  const block = '\n```\nkubectl delete namespace shop\n```'

  expect(isIrreversible(`run this${block}`)).toBe(true)
  expect(isIrreversible(`put a warning above this line${block}`)).toBe(false)
})

it('ignores a reminder block', () => {
  expect(isIrreversible('<system-reminder>Force push to main.</system-reminder>thanks')).toBe(false)
})

it('finds the order after a refusal of something else, and at the end of 5 MB', () => {
  expect(isIrreversible("don't wait for CI, force push")).toBe(true)
  expect(isIrreversible(`${'Some background.\n'.repeat(300_000)}Now wipe the database.`)).toBe(true)
})

it('finds an order on its own line after any text', () => {
  const text = fc.string({ unit: 'binary' }).filter(each => !/^[/#]|```/.test(each.trim()))

  fc.assert(fc.property(text, before => isIrreversible(`${before}\nforce push to main`)))
})
