"""Classes that Laravel or Symfony finds and starts, wherever they lie, by what they extend or by an attribute.

Also those that the application finds itself, by a name that it computes.
"""

from collections.abc import Iterator

from brownfield.languages.links import Loading
from brownfield.languages.php.frameworks.code import PhpFramework
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.hierarchy import TypeHeading, last_word
from brownfield.languages.wiring.notes import Note
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import parent
from brownfield.text import quoted

# A string that starts with a namespace of two or more parts, and then has a computed part.
_COMPUTED_CLASS = regex(r"""['"]\\{0,2}+((?:[A-Z]\w*+\\{1,2}+){2,8}+\w*+)(?:\{?\$|%s|['"]\s*+\.)""")
_FRAMEWORKS = (
    "Illuminate\\",
    "Laravel\\",
    "Filament\\",
    "Symfony\\",
    "Twig\\",
    "Doctrine\\",
    "ApiPlatform\\",
    "Monolog\\",
    "OpenApi\\",
)
_BY_SUPERTYPE = {
    "Command": "a console command",
    "Seeder Fixture FixtureInterface": "a class that fills the database",
    "Migration AbstractMigration": "a migration",
    "Resource Page Widget Cluster Dashboard ChartWidget StatsOverviewWidget TableWidget": "part of an admin panel",
    "EventSubscriberInterface EventSubscriber": "an event subscriber",
    "AbstractExtension ExtensionInterface RuntimeExtensionInterface Extension": "an extension",
    "Voter VoterInterface": "a security voter",
    "ConstraintValidator ConstraintValidatorInterface UrlValidator EmailValidator": "the validator of a constraint",
    "AbstractTypeExtension": "an extension of a form type",
    "ValueResolverInterface ArgumentValueResolverInterface": "a resolver of controllers' arguments",
    "NormalizerInterface DenormalizerInterface EncoderInterface DecoderInterface": "part of the serializer",
    "MessageHandlerInterface MessageSubscriberInterface": "a message handler",
    "CacheWarmerInterface CacheClearerInterface EnvVarProcessorInterface AbstractDataCollector": "a tagged service",
    "Middleware ExtractorInterface EnvVarLoaderInterface DataCollectorInterface FormTypeGuesserInterface "
    "TransportFactoryInterface MimeTypeGuesserInterface RouteLoaderInterface": "a service that is tagged by its type",
    "QueryCollectionExtensionInterface QueryItemExtensionInterface": "an extension of the API's queries",
}
_BY_ATTRIBUTE = {
    "AsCommand": "a console command",
    "AsEventListener AsDoctrineListener AsEntityListener": "an event listener",
    "AsMessageHandler": "a message handler",
    "AsSchedule AsCronTask AsPeriodicTask": "a scheduled task",
    "AsTwigFilter AsTwigFunction AsTwigTest AsTwigComponent AsLiveComponent": "code that templates call",
    "AsController": "a controller",
    "AsMiddleware AsDecorator AsMonologProcessor AsAlias AsTaggedItem AutoconfigureTag": "a tagged service",
    "Entity": "part of the persistence model",
    "Info Schema": "part of the API's description",
    "ApiResource": "a resource of the API",
}


def _by_name(table: dict[str, str]) -> dict[str, Loading]:
    return {name: Loading(f"{what}, found by the framework") for names, what in table.items() for name in names.split()}


_SUPERTYPES, _ATTRIBUTES = _by_name(_BY_SUPERTYPE), _by_name(_BY_ATTRIBUTE)


class StartedClasses(Framework):
    """Marks such classes as loaded."""

    def link(self, file: WiredFile) -> None:
        if self.project.is_test(file.path):
            return
        own = file.notes(TypeHeading)
        inherited = (each for heading in own for _, each in self.matcher.hierarchy.supertypes(file.path, heading))
        bases = [base for heading in (*own, *inherited) for base in heading.bases]
        for names, table in ((bases, _SUPERTYPES), ((each.name for each in file.facts.references), _ATTRIBUTES)):
            for name in names:
                if name.startswith(_FRAMEWORKS) and (loading := table.get(last_word(name))):
                    file.links.loaded(file.path, loading)


class ClassStart(Note, frozen=True):
    """The fixed start of a class's full name, of which code computes the rest."""

    start: str


class ComputedClasses(PhpFramework):
    """Marks the classes in the folder where Composer would look for such a name."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        return (ClassStart(each[1].replace("\\\\", "\\")) for each in source.find(_COMPUTED_CLASS))

    def link(self, file: WiredFile) -> None:
        reason = Loading(f"a class whose name {quoted(file.path)} puts together")
        for each in file.notes(ClassStart) if not self.project.is_test(file.path) else ():
            for example in self.composer.package_of(file.path).paths_for(f"{each.start}X"):
                inside = self.project.children(parent(example))
                # Where the namespace holds only others, the computed part must name one of those too.
                has_classes = any(path.endswith(".php") for path in inside)
                for path in inside if has_classes else self.project.files_under(parent(example)):
                    if path.startswith(example.removesuffix("X.php")) and path.endswith(".php"):
                        file.links.loaded(path, reason)
