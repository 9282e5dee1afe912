const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/))

/** What holds a request together, and so ends a run of words that could be one passphrase. */
export const JOINING_WORDS = setOf(`
  a about after again against all also an and any are aren't as at be because been before being between both but by can
  can't cannot could did didn't do does doesn't don't during each either else every for from had has have how i i'm if in
  inside instead into is isn't it it's its just let's may me more must my no nor not now of on once only onto or other our
  per please same shall should since so some still such than that that's the their them then there these they this those
  through to too under unless until up us via was wasn't we were what what's when where whether which while who why will
  with without won't would yes yet you your
  actually already always anything anywhere around below even ever everything everywhere like maybe never nothing often
  over really somewhere though
  add adding allow audit build debug design explain fix implement improve investigate migrate refactor remove rename
  review rewrite update use using write
  await class const def export fn func function import let private public return static var
  al como con cuando de del el en es está la las los mi para pero por porque que se sin su un una y
  ao com da das dos e em está não o os um uma é
  au avec ce dans des du est et le les mon ne pas pour sur une
  auf bei beim dem den der die ein eine für im ist mit nicht und von warum wird zu zum
  che di il non
`)

/** What a password is said to be when the sentence does not give it. */
export const STATE_WORDS = setOf(`
  accepted already always bad blank broken changed checked compared configured correctly currently defined different empty
  encoded encrypted entered expired exposed failing generated given hardcoded hashed hidden ignored included incorrect
  invalid leaked loaded logged missing needed never null optional passed present printed provided read refreshed refused
  rejected removed required reset returned revoked rotated saved sent set shown stored undefined unset updated used valid
  validated visible weak working wrong
`)

/**
 * The words of requests about code, in the singular. Those that are often a password themselves (admin, root, test,
 * guest, default, login, master, the names of products) must stay out.
 */
export const CODING_WORDS = setOf(`
  able above accept access account across action actual add adjust agent algorithm analyze api app application apply
  approach architecture argon2 argument ask assert assume async attack attempt auth authentication authorization
  automatic available avoid back backend base based bcrypt behavior better body bool boolean boundary box branch break
  broke browser budget bug build button cache call case catch cause chain change character check choose ci class clean
  clear cli click client code column come command comment commit common compare complete complexity component compute
  concurrent condition config configuration confirm confirmation connect connection consider content context continue
  convert cookie copy correct cost count cover crash create current custom data database db decide decrypt delete
  depend dependency deploy describe detail detect dialog diff different direct directory disable display doc document
  documentation done drop early easy edit email empty enable encrypt encryption end endpoint enforce ensure enter
  entry env environment error event exact example except exist expect expiration expire expiry extend extract fail
  failure false feature fetch field file find fine finish first fix flag flow folder follow forget forgot form format
  found frontend full function generate generation generator get give go handle handler happen hard hash hashing
  header help helper here hide history hold hook host http id ignore implement implementation important improve include
  index init input install int integration interface issue item json jwt keep keys know label large last late later
  layer leak leave legacy length less level library like limit line link list load local lock log logic logout long
  look lost main make management manager manual many mask max message meter method middleware migration min minimum
  minute mismatch mock mode model module move much multiple name need network new next none note number oauth object
  old one open option order other out output page parameter parse parser part passing path pattern payload permission
  phase place plain plaintext plan point policy possible prevent previous print problem process production profile
  project prompt proper protect protection provide provider push put query race rate read reader reason recovery
  redirect reference refresh register registration reject related release remove replace repo report repository
  request require requirement resolve response rest result retry return reuse review right role rotate rotation route
  rule run running safe salt save say schema scope screen script search section secure security see seem self send
  sense server service session setting setup several share short should show sign signin signup simple size skip slow
  small something sometimes source spec specific split sso staging stale start state status step stop storage store
  str strength string strong submit success suite support sure switch system table take task tell template testing
  tests text thing think throw time timeout timing today toggle tool track trigger true try turn two type typo ui unit
  update upgrade url usage use user username validate validation validator value variable vault verification verify
  version view visibility vulnerability wait want warning way whole work workflow write wrote
`)
