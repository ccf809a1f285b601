import pytest

from tests.support.changes import patch, points_of

# tool: (path, a file with places for the forward and the rollback half, a safe line, destructive lines)
TOOLS = {
    "sql": (
        "db/change.sql",
        "-- +goose Up\n{up}\n-- +goose Down\n{down}\n",
        "CREATE TABLE a (b INT REFERENCES c ON DELETE CASCADE, change INT, note TEXT DEFAULT 'drop table a');",
        [
            *("DROP TABLE a;", "drop index b;", "ALTER TABLE a\n  DROP b;", "ALTER TABLE a RENAME TO b;"),
            *("ALTER TABLE a ALTER COLUMN b TYPE text;", "ALTER TABLE `a` MODIFY b INT;", "TRUNCATE a;"),
            *("DELETE FROM a;", "ALTER TABLE a ADD c INT, DROP b;", "EXEC sp_rename 'a', 'b';", "Drop table a;"),
            *("EXECUTE 'DROP TABLE a';", "INSERT INTO a VALUES ('C:\\'); DROP TABLE a;"),
        ],
    ),
    "rails": (
        "db/migrate/20240101000000_drop_tests.rb",
        "class M < ActiveRecord::Migration[7.1]\n  def down\n    {down}\n  end\n\n  def up\n    {up}\n  end\nend\n",
        "add_foreign_key :a, :b, on_delete: :cascade",
        [
            *("drop_table :a", "remove_column :a, :b", "rename_column :a, :b, :c", "change_column :a, :b, :text"),
            *("change_table(:a) { |t| t.remove :b }", "User.delete_all", "execute <<~SQL\nTRUNCATE a;\nSQL"),
        ],
    ),
    "rails reversible": (
        "db/migrate/1_a.rb",
        "def change\n  reversible do |dir|\n    dir.down {{ {down} }}\n    dir.up {{ {up} }}\n  end\nend\n",
        "execute 'CREATE VIEW a AS SELECT 1'",
        ["execute 'DROP VIEW a'"],
    ),
    "django": (
        "shop/migrations/0002_test_results.py",
        "def back(apps, editor):\n    {down}\n\n\nclass Migration(migrations.Migration):\n"
        "    operations = [\n        migrations.RunPython(noop, back),\n        {up},\n    ]\n",
        "migrations.AddField('a', 'b', models.ForeignKey(on_delete=models.CASCADE, help_text='Delete from list'))",
        [
            *("migrations.DeleteModel('a')", "migrations.RemoveField('a', 'b')", "migrations.AlterField('a', 'b', c)"),
            *(
                "migrations.RenameField('a', 'b', 'c')",
                "migrations.RunSQL('DELETE FROM a')",
                "A.objects.all().delete()",
            ),
        ],
    ),
    "django sql": (
        "shop/migrations/0003_a.py",
        "operations = [\n    RunSQL('SELECT 1', {down}),\n    RunSQL(reverse_sql={down}, sql={up}),\n]\n",
        "'CREATE TABLE a (b INT)'",
        ["'DROP TABLE a'", '["SELECT 1", "DROP TABLE a"]', '(\n"""\nDROP TABLE a\n"""\n)'],
    ),
    "laravel": (
        "database/migrations/2024_01_01_000000_a.php",
        "<?php\nreturn new class extends Migration\n{{\n    public function down(): void\n    {{\n        {down}\n"
        "    }}\n\n    public function up(): void\n    {{\n        {up}\n    }}\n}};\n",
        "$table->foreignId('a')->cascadeOnDelete();",
        [
            *("Schema::dropIfExists('a');", "$table->dropColumn('a');", "$table->renameColumn('a', 'b');"),
            *("$table->string('a')->change();", "DB::table('a')->truncate();", "DB::table('a')->delete();"),
        ],
    ),
    "knex": (
        "migrations/20240101_a.js",
        "exports.down = function (knex) {{\n  return {down}\n}};\nexports.up = (knex) =>\n  {up}\n",
        "knex.schema.alterTable('a', (t) => t.integer('b').onDelete('CASCADE'))",
        [
            *("knex.schema.dropTable('a')", "t.dropColumn('a')", "t.renameColumn('a', 'b')", "t.text('a').alter()"),
            *("knex('a').truncate()", "knex('a').del()", "knex.raw(`DROP TABLE a`)"),
        ],
    ),
    "knex in typescript, elsewhere": (
        "db/steps/add_a.ts",
        "export async function up(knex: Knex) {{\n  {up}\n}}\n"
        "export async function down(knex: Knex) {{\n  {down}\n}}\n",
        "await knex.schema.createTable('a', build)",
        ["await knex.schema.dropTableIfExists('a')"],
    ),
    "ecto": (
        "priv/repo/migrations/20240101_a.exs",
        "defmodule A do\n  def down do\n    {down}\n  end\n  def up do\n    {up}\n  end\nend\n",
        'execute "CREATE EXTENSION a", "DROP EXTENSION a"\n    add :a, references(:b, on_delete: :delete_all)',
        ["drop table(:a)", "remove :a", "modify :a, :text", "rename table(:a), :b, to: :c", 'execute "DELETE FROM a"'],
    ),
    "ef core": (
        "App/Migrations/20240101_A.cs",
        "class A {{\n    protected override void Down(MigrationBuilder b)\n    {{\n        {down}\n    }}\n"
        "    protected override void Up(MigrationBuilder b)\n    {{\n        {up}\n    }}\n}}\n",
        'b.AddForeignKey(name: "DropZone", onDelete: ReferentialAction.Cascade);',
        [
            *('b.DropTable(name: "a");', 'b.RenameColumn("a");', 'b.AlterColumn<string>("a");', 'b.DeleteData("a");'),
            'b.Sql(@"TRUNCATE TABLE a");',
        ],
    ),
    "flyway": (
        "src/main/java/db/migration/V2__A.java",
        "class V2__A {{ void migrate() {{\n  {up}\n  // {down}\n}} }}\n",
        'run("CREATE TABLE a (b INT)");',
        ['run("DROP TABLE a");'],
    ),
    "liquibase xml": (
        "src/main/resources/db/changelog/one.xml",
        "<changeSet>\n<rollback/>\n{up}\n<rollback>\n{down}\n</rollback>\n<!-- {down} -->\n</changeSet>\n",
        '<addForeignKeyConstraint onDelete="CASCADE"/>',
        ['<dropTable tableName="a"/>', "<renameColumn/>", "<modifyDataType/>", "<delete/>", "<sql>TRUNCATE a</sql>"],
    ),
    "liquibase yaml": (
        "db/changelog/one.yml",
        "- changeSet:\n    rollback:\n    - {down}\n    changes:\n    - {up}\n",
        "createTable: {tableName: a}",
        ["dropColumn: {columnName: a}", "sql: DELETE FROM a"],
    ),
    "liquibase json": (
        "db/changelog/one.json",
        '{{"changeSet": {{\n"rollback": [\n{down}\n],\n"changes": [\n{up}\n]}}}}\n',
        '{"createTable": {}}',
        ['{"dropTable": {}}'],
    ),
    "liquibase sql": ("changelog.sql", "{up}\n--rollback {down}\n", "CREATE TABLE a (b INT);", ["DROP TABLE a;"]),
    "alembic": (
        "alembic/versions/ab12_a.py",
        '"""drop table a"""\n\n\ndef downgrade() -> None:\n    {down}\n\n\ndef upgrade() -> None:\n    {up}\n',
        "op.add_column('a', sa.Column('b'))",
        ["op.drop_table('a')", "batch.drop_column('a')", "op.alter_column('a', 'b')", "op.execute('TRUNCATE a')"],
    ),
    "prisma": (
        "prisma/migrations/20240101_a/migration.sql",
        "/*\n  Warnings: {down}\n*/\n-- DropTable\n{up}\n",
        'ALTER TABLE "A" ADD CONSTRAINT "b" FOREIGN KEY ("c") REFERENCES "D"("e") ON DELETE RESTRICT;',
        ['ALTER TABLE "A" DROP COLUMN "b";'],
    ),
}
CASES = [(tool, line) for tool, (*_, lines) in TOOLS.items() for line in lines]


@pytest.mark.parametrize(("tool", "line"), CASES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_forward_half_is_destructive(tool, line, newline):
    path, template, safe, _ = TOOLS[tool]

    def points(up, down):
        found = points_of(patch(path, template.format(up=up, down=down)).replace("\n", newline))
        return found.get("migration"), found.get("destructive_migration"), found.get("untested_code")

    assert points(up=line, down=safe.split("\n")[0]) == (2, 3, None)
    assert points(up=safe, down=line) == (2, None, None)


@pytest.mark.parametrize("path", ["sql/U2__a.sql", "migrations/1_a.down.sql", "migrations/1_a/down.sql"])
def test_a_file_that_is_all_rollback(path):
    assert points_of(patch(path, "DROP TABLE a;\n")) == {"migration": 2}


def test_a_drop_that_was_there_before_does_not_count():
    assert points_of(patch("a.sql", "DROP TABLE a;\nSELECT 1;\n", "DROP TABLE a;\nDROP TABLE b;\n")) == {"migration": 2}


def test_a_rollback_that_opens_far_above_the_edit(change, repo):
    path, old = "alembic/versions/a.py", "def downgrade():\n" + "    op.execute('SELECT 1')\n" * 20
    from_commits = change({path: old}, {path: old + "    op.drop_table('a')\n"})["points"]
    repo.write({"change.diff": repo.git("diff", "main") + "\n"})
    assert [signal["rule"] for signal in from_commits["signals"]] == ["migration"]
    assert repo.run("pr", "--diff", "change.diff", "--format", "points").json == from_commits


@pytest.mark.parametrize(
    "path", ["django/db/migrations/writer.py", "src/migration_guide.py", "tests/migrations/1_a.py"]
)
def test_code_about_migrations_is_not_one(path):
    assert "migration" not in points_of(patch(path, "x = 1\n"))
