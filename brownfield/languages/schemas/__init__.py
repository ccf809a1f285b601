"""Schemas from which code is generated: Protocol Buffers, GraphQL and Prisma."""

from brownfield.languages.notation import DOUBLE_QUOTED, HASH, QUOTED, SLASHES, TEXT_BLOCK, Notation
from brownfield.languages.record import Language, Wiring

_SCRIPTS = "javascript typescript vue svelte"
_GRAPHQL_SIGNS = ("gql", "graphql", "query", "mutation", "type ", "fragment ", "input ", "enum ")

LANGUAGES = (
    Language(
        "protobuf",
        "proto",
        Notation(SLASHES, QUOTED),
        form="schema",
        wirings=(Wiring("schemas.protobuf.ProtocolBuffers", "*", (".proto", "include_proto!"), asks="*"),),
    ),
    Language(
        "graphql",
        "graphql graphqls gql",
        Notation((HASH,), (TEXT_BLOCK, DOUBLE_QUOTED)),
        form="schema",
        wirings=(
            Wiring("schemas.graphql.GraphQL", "graphql", _GRAPHQL_SIGNS, asks="GraphUse"),
            Wiring("schemas.graphql.GraphQL", _SCRIPTS, ("gql`", "gql(", "graphql`", "graphql("), asks="GraphUse"),
            Wiring("schemas.graphql_codegen.GraphQLCodegen", f"{_SCRIPTS} go", asks="*"),
        ),
    ),
    Language(
        "prisma",
        "prisma",
        Notation(SLASHES, (DOUBLE_QUOTED,)),
        form="schema",
        wirings=(Wiring("schemas.prisma.Prisma", _SCRIPTS, ("prisma",), asks="PrismaClient"),),
    ),
)
