"""Classes that Laravel or Symfony finds and starts, wherever they lie, by what they extend or by an attribute."""

from brownfield.languages.links import Loading
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.hierarchy import TypeHeading, last_word

_FRAMEWORKS = (
    "Illuminate\\",
    "Laravel\\",
    "Filament\\",
    "Symfony\\",
    "Twig\\",
    "Doctrine\\",
    "ApiPlatform\\",
    "Monolog\\",
)
_BY_SUPERTYPE = {
    "Command": "a console command",
    "Seeder Fixture FixtureInterface": "a class that fills the database",
    "Migration AbstractMigration": "a migration",
    "Resource Page Widget Cluster Dashboard ChartWidget StatsOverviewWidget TableWidget": "part of an admin panel",
    "EventSubscriberInterface EventSubscriber": "an event subscriber",
    "AbstractExtension ExtensionInterface RuntimeExtensionInterface Extension": "an extension",
    "Voter VoterInterface": "a security voter",
    "ConstraintValidator": "a validator, which its constraint names",
    "AbstractTypeExtension": "an extension of a form type",
    "ValueResolverInterface ArgumentValueResolverInterface": "a resolver of controllers' arguments",
    "NormalizerInterface DenormalizerInterface EncoderInterface DecoderInterface": "part of the serializer",
    "MessageHandlerInterface MessageSubscriberInterface": "a message handler",
    "CacheWarmerInterface CacheClearerInterface EnvVarProcessorInterface AbstractDataCollector": "a tagged service",
    "QueryCollectionExtensionInterface QueryItemExtensionInterface": "an extension of the API's queries",
}
_BY_ATTRIBUTE = {
    "AsCommand": "a console command",
    "AsEventListener AsDoctrineListener AsEntityListener": "an event listener",
    "AsMessageHandler": "a message handler",
    "AsSchedule AsCronTask AsPeriodicTask": "a scheduled task",
    "AsTwigFilter AsTwigFunction AsTwigTest AsTwigComponent AsLiveComponent": "code that templates call",
    "AsController": "a controller",
    "AsDecorator AsMonologProcessor AsAlias AsTaggedItem AutoconfigureTag": "a tagged service",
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
