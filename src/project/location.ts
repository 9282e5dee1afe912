/** `folder` and each folder above it, nearest first, with forward slashes. */
export function foldersUpFrom(folder: string): string[] {
  const names = folder.replaceAll('\\', '/').replace(/\/+$/, '').split('/')

  return names.map((_, dropped) => names.slice(0, names.length - dropped).join('/'))
}

/** Where a project file may stand: from `folders[0]` up to its repository's root. Outside a repository, only there. */
export function withinRepository(folders: readonly string[], hasGit: readonly boolean[]): string[] {
  return folders.slice(0, Math.max(0, hasGit.indexOf(true)) + 1)
}
