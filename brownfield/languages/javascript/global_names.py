"""The names that browsers, Node.js, TypeScript and test runners supply to every script."""

from brownfield.patterns import regex

# These can hold any of the repository's values.
_HOLDERS = "module exports require arguments eval Reflect Astro $props $ jQuery"
HOLDERS = frozenset(_HOLDERS.split())

_NAMES = """
    undefined bigint NaN Infinity Number Boolean BigInt Symbol Function Date RegExp Math Intl Atomics Temporal WeakSet
    FinalizationRegistry ArrayBuffer SharedArrayBuffer ArrayBufferLike ArrayBufferView DataView DisposableStack
    AsyncDisposableStack Disposable AsyncDisposable parseInt parseFloat isNaN isFinite escape unescape encodeURI
    decodeURI encodeURIComponent decodeURIComponent atob btoa console process Buffer __dirname __filename Deno Bun
    setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate queueMicrotask reportError
    requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback fetch Request Response Headers
    Body FormData Blob File FileList FileReader URL URLSearchParams URLPattern AbortController AbortSignal EventTarget
    EventSource EventListener WebSocket Worker SharedWorker MessageChannel MessagePort BroadcastChannel XMLHttpRequest
    TextEncoder TextDecoder crypto Crypto CryptoKey CryptoKeyPair SubtleCrypto JsonWebKey performance Performance
    caches Cache CacheStorage document navigator location history screen localStorage sessionStorage indexedDB
    customElements alert confirm prompt open close postMessage importScripts addEventListener removeEventListener
    dispatchEvent getComputedStyle getSelection matchMedia scrollTo innerWidth innerHeight devicePixelRatio parent top
    origin name event Window Document DocumentFragment Node NodeList NodeListOf NodeFilter Text Comment Range
    Selection ShadowRoot Image ImageData ImageBitmap Audio Option Notification Storage Location History Navigator
    Touch Animation DataTransfer OffscreenCanvas Path2D FontFace ClipboardItem XMLSerializer WebAssembly NodeJS JSX
    React BufferEncoding BufferSource BlobPart PropertyKey PropertyDescriptor TemplateStringsArray RegExpExecArray
    RegExpMatchArray ImportMeta ProxyHandler IteratorResult PromiseSettledResult PromiseWithResolvers Uppercase
    Lowercase Capitalize Uncapitalize ThisParameterType OmitThisParameter CallableFunction VoidFunction IArguments
    describe it test expect suite vi jest cy Cypress before after beforeEach afterEach beforeAll afterAll defineEmits
    defineExpose defineModel defineOptions defineSlots $effect $bindable $inspect $host
    assert expectTypeOf Console NodeModule NodeRequire WeakKey ChildNode ParentNode BinaryType KeyUsage
    AlgorithmIdentifier RequestCredentials FormDataEntryValue AddEventListenerOptions FrameRequestCallback
"""
_KNOWN = frozenset(_NAMES.split())
_FAMILIES = regex(
    r"HTML\w*(?:Element\w*|Collection\w*)|SVG\w*Element|CSS(?:\w*(?:Rule|RuleList|StyleSheet|StyleDeclaration))?"
    r"|DOM(?:Parser|Exception|Rect|Matrix|Point|TokenList|HighResTimeStamp)\w*|(?:IDB|RTC|GPU|WebGL)[A-Z2]\w*"
    r"|Canvas(?:RenderingContext2D|Gradient|Pattern|ImageSource)|(?:Big)?(?:Int|Uint|Float)\d+\w*Array"
    r"|(?:Eval|Range|Reference|Syntax|Type|URI|Aggregate|Suppressed)?Error|Element"
    r"|(?:Custom|Mouse|Keyboard|Pointer|Touch|Focus|Input|Drag|Wheel|Message|Close|Error|Progress|Submit|Clipboard|UI"
    r"|Fetch|Extendable|Storage|Animation|Transition|Composition|PopState|PromiseRejection)?Event(?:Init)?"
    r"|(?:Readable|Writable|Transform|Compression|Decompression|TextEncoder|TextDecoder)Stream\w*"
    r"|(?:Mutation|Resize|Intersection|Performance)Observer\w*|(?:Request|Response|Headers|Body)In(?:it|fo)"
    r"|Media(?:Stream|Recorder|Query|Source)\w*|Audio(?:Context|Buffer|Node)\w*|ServiceWorker\w*"
)


def is_global(name: str) -> bool:
    """Whether a name that nothing declares is known to be the platform's."""
    return name in _KNOWN or _FAMILIES.fullmatch(name) is not None
