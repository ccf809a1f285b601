import pytest

from brownfield.languages.checks.orm import columns_in
from brownfield.languages.lexing import masked
from tests.support.changes import rules

DJANGO = "from django.db import models\n\nclass Book(models.Model):\n    title = models.CharField(max_length=9)\n"
ALCHEMY = "class Book(Base):\n    id: Mapped[int] = mapped_column(primary_key=True)\n"
JPA = '@Entity\n@Table(name = "dog")\npublic class Dog {\n  @Id Long id;\n  void bark() {\n    int a = 1;\n  }\n}\n'
KOTLIN = "@Entity\nclass Dog(\n    @Id val id: Long,\n) {\n    fun bark() {\n        val a: Int = 1\n    }\n}\n"
TYPEORM = 'import { Column } from "typeorm"\nexport class Dog {\n  @Column()\n  name: string\n}\n'
DRIZZLE = 'import { text } from "drizzle-orm/pg-core"\nexport const dogs = pgTable("dogs", {\n  name: text(),\n})\n'
PRISMA = "model Dog {\n  id Int @id\n}\nmodel Toy {\n}\n"
DOCTRINE = "<?php\n#[ORM\\Entity]\nclass Dog\n{\n    #[ORM\\Column(length: 9)]\n    private string $name;\n}\n"
ENTITY = "public class Dog\n{\n    public int Id { get; set; }\n}\n"
SQL = {"db/migration/V1__start.sql": "SELECT 1;\n"}
EF = {
    "Migrations/20240101_Start.cs": "class Start {}\n",
    "Migrations/ShopModelSnapshot.cs": 'class S { void F() { b.Entity("Shop.Dog", null); } }\n',
}


@pytest.mark.parametrize(
    ("language", "text", "old", "new", "changes"),
    [
        ("python", DJANGO, "=9", "=10", True),
        ("python", DJANGO, "title", "name", True),
        ("python", DJANGO, "=9", "=9,\n        null=True", True),
        ("python", DJANGO, "=9", "=9, help_text=_('Its name')", False),
        ("python", DJANGO, "9)\n", "9)\n    def f(self):\n        x = models.IntegerField()\n", False),
        ("python", DJANGO, "9)\n", "9)\nclass F(forms.Form):\n    x = CharField()\n", False),
        ("python", ALCHEMY, "True)\n", "True)\n    name: Mapped[str]\n", True),
        ("python", ALCHEMY, "True)\n", "True)\n    name = db.Column(db.String(9))\n", True),
        ("python", ALCHEMY, "[int]", "[int | None]", True),
        ("python", ALCHEMY, "True)\n", "True)\n    tags: Mapped[list[Tag]] = relationship()\n", False),
        ("python", ALCHEMY, "True)", "True, default=next_id)", False),
        ("python", "class Book(SQLModel, table=True):\n    id: int\n", "int\n", "int\n    name: str = ''\n", True),
        ("java", JPA, "id;", "id;\n  private String name;", True),
        ("java", JPA, "Long id", "String id", True),
        ("java", JPA, "@Id", '@Id @Column(name = "key")', True),
        ("java", JPA, "id;", "id;\n  @Transient\n  private String name;", False),
        ("java", JPA, "id;", "id;\n  private static final int MOST = 1;", False),
        ("java", JPA, "id;", 'id;\n  @OneToMany(mappedBy = "dog") List<Toy> toys;', False),
        ("java", JPA, "int a", "long b", False),
        ("java", JPA, "@Id", "@Id @JsonIgnore", False),
        ("kotlin", KOTLIN, "Long,", "Long,\n    var name: String? = null,", True),
        ("kotlin", KOTLIN, "val a", "val b", False),
        ("typescript", TYPEORM, "@Column()", "@Column({ nullable: true })", True),
        ("typescript", TYPEORM, "string\n", "string\n  @Column()\n  age!: number\n", True),
        ("typescript", TYPEORM, "string\n", "string\n  cached?: number\n", False),
        ("typescript", DRIZZLE, "text(),", "text().notNull(),", True),
        ("typescript", DRIZZLE, "text(),", "text().$type<Name>(),", False),
        ("prisma", PRISMA, "@id\n", "@id\n  name String?\n", True),
        ("prisma", PRISMA, "id Int @id\n", "id   Int   @id // Its key\n  toys Toy[]\n", False),
        ("prisma", PRISMA, "@id\n", "@id\n  best Toy?\n", False),
        ("prisma", PRISMA, "@id\n", "@id\n  size Size\n", True),
        ("java", JPA, "@Id Long", '@Id @Column(name = "id") long', False),
        ("php", DOCTRINE, "length: 9", "length: 10", True),
        ("php", DOCTRINE, "$name;", "$name;\n    private int $cached;", False),
        ("csharp", ENTITY, "set; }", "set; }\n    public string? Name { get; set; }", True),
        ("csharp", ENTITY, "set; }", "set; }\n    [NotMapped]\n    public int Age { get; set; }", False),
        ("csharp", ENTITY, "int Id", "Int32 Id", False),
        ("python", DJANGO, "max_length", "choices=a(b(c(d()))), max_length", False),
        ("prisma", PRISMA, "Dog {\n  id Int @id", 'Pet {\n  id Int @id(map: "key")\n  @@map("Dog")', False),
        ("csharp", ENTITY, "set; }", "set; }\n    public int Twice => Id * 2;", False),
    ],
)
def test_only_what_reaches_the_database_is_a_column(language, text, old, new, changes):
    before, after = (
        [each[:3] for each in columns_in(masked(side, language), language)] for side in (text, text.replace(old, new))
    )
    assert before
    assert old in text
    assert (before != after) == changes


WIDER = DJANGO + "    pages = models.IntegerField()\n"
UNMANAGED = "\n    class Meta:\n        managed = False\n"
MIGRATED = {"shop/models.py": DJANGO, "shop/migrations/0001_initial.py": ""}
NAMED = ENTITY.replace("set; }", "set; }\n    public int Age { get; set; }")


@pytest.mark.parametrize(
    ("base", "head", "is_missing"),
    [
        (MIGRATED, {"shop/models.py": WIDER}, True),
        ({**MIGRATED, "shop/models.py": WIDER}, {"shop/models.py": DJANGO}, True),
        (MIGRATED, {"shop/models.py": WIDER, "shop/migrations/0002_pages.py": "x = 1\n"}, False),
        (MIGRATED, {"shop/models.py": "from shop.books import Book\n", "shop/books.py": DJANGO}, False),
        ({"shop/models.py": DJANGO}, {"shop/models.py": WIDER}, False),
        ({**MIGRATED, "shop/models.py": DJANGO + UNMANAGED}, {"shop/models.py": WIDER + UNMANAGED}, False),
        ({**MIGRATED, "shop/models.py": WIDER}, {"shop/models.py": DJANGO.replace("models.Model", "Paged")}, False),
        ({**SQL, "Dog.php": DOCTRINE.replace("#[", "// [")}, {"Dog.php": DOCTRINE}, False),
        ({**EF, "Dog.cs": ENTITY}, {"Dog.cs": NAMED.replace("int Age", "Dog? Mother")}, False),
        ({**SQL, "schema.prisma": PRISMA}, {"schema.prisma": PRISMA.replace("Int", "String")}, True),
        ({**EF, "Dog.cs": ENTITY}, {"Dog.cs": NAMED}, True),
        ({**EF, "Form.cs": ENTITY.replace("Dog", "Form")}, {"Form.cs": NAMED.replace("Dog", "Form")}, False),
    ],
)
def test_a_column_needs_a_migration_where_the_project_has_them(change, base, head, is_missing):
    assert ("missing_migration" in rules(change(base, head), "architecture")) == is_missing
