"""Names that Java, Kotlin and Scala supply without an import."""

_JAVA = """AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException AssertionError
    AutoCloseable Boolean Byte Character CharSequence Class ClassCastException ClassLoader ClassNotFoundException
    CloneNotSupportedException Cloneable Comparable Compiler Deprecated Double Enum Error Exception Float
    FunctionalInterface IO IllegalAccessException IllegalArgumentException IllegalStateException
    IndexOutOfBoundsException InstantiationException Integer InternalError InterruptedException Iterable LinkageError
    Long MatchException Math Module NoClassDefFoundError NoSuchFieldException NoSuchMethodException
    NullPointerException Number NumberFormatException Object OutOfMemoryError Override Package Process ProcessBuilder
    Readable Record ReflectiveOperationException Runnable Runtime RuntimeException SafeVarargs SecurityException
    SecurityManager Short StackOverflowError StackTraceElement StrictMath String StringBuffer StringBuilder
    SuppressWarnings System Thread ThreadGroup ThreadLocal Throwable UnsupportedOperationException Void var"""
_KOTLIN = """AbstractList AbstractMap AbstractSet Annotation Any Array ArrayDeque ArrayList BooleanArray ByteArray Char
    CharArray CharRange Charsets ClosedRange Collection Comparator DoubleArray FloatArray Function Grouping HashMap
    HashSet IndexedValue Int IntArray IntRange Iterator JvmField JvmInline JvmName JvmOverloads JvmStatic Lazy
    LinkedHashMap LinkedHashSet List ListIterator LongArray LongRange Map MatchGroup MatchResult MutableCollection
    MutableIterator MutableList MutableMap MutableSet NoSuchElementException Nothing NotImplementedError OptIn Pair
    Regex Repeatable Result Retention Sequence Set ShortArray Suppress Synchronized Target Throws Transient Triple
    UByte UInt ULong UShort Unit Volatile"""
_KOTLIN_FUNCTIONS = """TODO also apply arrayListOf arrayOf arrayOfNulls assert booleanArrayOf buildList buildMap
    buildSet buildString byteArrayOf charArrayOf check checkNotNull compareBy compareByDescending
    doubleArrayOf emptyArray emptyList emptyMap emptySequence emptySet enumValueOf enumValues error floatArrayOf
    generateSequence hashMapOf hashSetOf intArrayOf javaClass lazy let linkedMapOf linkedSetOf listOf listOfNotNull
    longArrayOf mapOf maxOf minOf mutableListOf mutableMapOf mutableSetOf print println readLine readln repeat require
    requireNotNull run runCatching sequence sequenceOf setOf setOfNotNull sortedMapOf sortedSetOf suspend
    synchronized takeIf takeUnless to use with"""
_SCALA = """Any AnyRef AnyVal App Array BigDecimal BigInt Char Conversion Either Enumeration Equiv Function IndexedSeq
    Int Iterator LazyList Left List Map MatchError Nil NoSuchElementException None Nothing Null Numeric Option Ordered
    Ordering PartialFunction Product Range Right Seq Serializable Set Singleton Some Stream Symbol Tuple Unit Vector
    assert assume classOf identity implicitly locally print println require summon"""
# Members and extensions so widespread that, on a receiver of unknown type, they are hardly ever the project's own.
_EVERYDAY = """add addAll all also any append apply asSequence assert body build call cancel cause check clear close
    code collect compareTo contains copy count create data drop endsWith entries equals error execute exists filter
    find first firstOrNull flatMap flush fold forEach format get getOrElse getOrNull getValue hashCode id indexOf invoke
    isEmpty isNotEmpty iterator join joinToString key keys last lazy length let lines listOf log map mapOf matches max
    message min minus name next open orEmpty parent parse path plus print println put read remove repeat replace require
    result run set setOf size sorted split start startsWith stop substring sum take text to toByteArray toInt toList
    toLong toMap toSet toString trim type update url use value values with write"""

JAVA_TYPES = frozenset(_JAVA.split())
KOTLIN_TYPES = JAVA_TYPES | frozenset(_KOTLIN.split())
KOTLIN_FUNCTIONS = frozenset(_KOTLIN_FUNCTIONS.split())
SCALA_NAMES = JAVA_TYPES | frozenset(_SCALA.split())
EVERYDAY_MEMBERS = frozenset(_EVERYDAY.split())
NUMBER_MEMBERS = frozenset({"and", "or", "xor", "shl", "shr", "ushr"})
# Supertypes of so much that a file can use their extensions without ever naming them.
WIDE_RECEIVERS = frozenset({"Any", "AutoCloseable", "CharSequence", "Closeable", "Collection", "Iterable", "T"})
