"""Each row is a file with its edits marked. A star is on the line that must be cited; with none, nothing may be."""

import pytest

from brownfield.change.rating.safeguards import weakened_safeguards
from tests.support.edits import findings_of, sides

FRAMES = {"go": "package a\n", "php": "<?php\n"}
CASES = {
    "check_switched_off": [
        ("py", "def f(u):\n    return get(\n        u,\n«→        verify=False,★\n»    )"),
        ("py", "«@login_required\n→»@cache(5)\ndef view(r):★\n    return r"),
        ("py", "«@login_required→# @login_required»\ndef view(r):★\n    return r"),
        ("py", "«@login_required\n→»def a(r):★\n    return r\n«→\n@login_required\ndef b(r):\n    return 2 * r»"),
        ("py", "«@login_required→@permission_required('a')»\ndef view(r):\n    return r"),
        ("py", "«@login_required\ndef view(r):\n    return r\n→»x = 1"),
        ("py", "class A(«LoginRequiredMixin, →»View):★\n    model = B"),
        ("py", "@app.get('/a')\ndef a(db«, user=Depends(get_current_user)→»):★\n    return db.all()"),
        ("py", "class A(APIView):\n    permission_classes = [«IsAuthenticated→AllowAny»]★"),
        ("py", "«→class A(APIView):\n    permission_classes = [AllowAny]\n»x = 1"),
        ("py", "urlpatterns = [\n    path('a/', «login_required(a)→a»),★\n]"),
        ("py", 'x = 1\n«→HELP = """\nPass \'verify\': False to skip it.\n"""»'),
        ("js", "router.delete('/a/:id', «requireAuth, →»remove)★"),
        ("js", "router.post(★\n  '/a',\n«  passport.authenticate('jwt'),\n→»  save\n)"),
        ("js", "«→router.use(requireAuth)\n»router.get('/a', «requireAuth, →»list)"),
        ("js", "«router.get('/a', requireAuth, list)\n→»router.get('/b', other)"),
        ("js", "app.use(json())\n«app.use(csrf())\n→»app.listen(80)★"),
        ("ts", "class A {\n  @Get()\n«  @UseGuards(Jwt)\n→»  list() {★\n    return this.all()\n  }\n}"),
        ("ts", "«→@UseGuards(Jwt)\n»class A {\n«  @UseGuards(Jwt)\n→»  list() {\n    return this.all()\n  }\n}"),
        ("ts", "function f(t) {\n  return jwt.«verify(t, key)→decode(t)»★\n}"),
        ("go", 'func f() {\n\tr.GET("/a", «AuthRequired(), →»list)★\n}'),
        ("go", 'func f() {\n\tr.GET("/a", «auth.RequireClient, →»list)★\n}'),
        ("go", 'func f() {\n\tr.GET("/a", «can(list, "a:read")→list»)★\n}'),
        ("cs", "«[Authorize]\n→»class A : «ControllerBase→AdminBase» {\n  int F() { return Go(); }\n}"),
        ("ts", "class A {\n  @«UseGuards(Jwt)→RequiresScope(read)»\n  list() {\n    return this.all()\n  }\n}"),
        ("go", "func f() {\n«\tr.Use(middleware.RequireLogin)\n→»\troutes(r)★\n}"),
        ("java", 'class A {\n«  @PreAuthorize("x")\n→»  @Get\n  void f() {★\n    go();\n  }\n}'),
        ("kt", '«@Secured("x")\n→»class A {★\n  fun f() = go()\n}'),
        ("cs", "class A {\n  [«Authorize→AllowAnonymous»]★\n  int F() { return Go(); }★\n}"),
        ("cs", "class A {\n«→  [AllowAnonymous]\n  int G() { return Go(); }\n»}"),
        ("rb", "class A < B\n«  before_action :authenticate_user!\n→»  def show★\n    go\n  end\nend"),
        ("rb", "class A < B\n  before_action :require_login«→, except: :destroy»★\nend"),
        ("php", "Route::get('/a', [A::class, 'b'])«->middleware('auth')→»;★"),
    ],
    "access_check_removed": [
        ("py", "def f(r, a):\n«    if a.owner != r.user:\n        raise PermissionDenied\n→»    a.save()★"),
        ("py", "def f(r, a):\n«    if a.owner != r.user:\n        abort(403)→    own(r, a)»\n    a.save()"),
        ("rb", "class A\n  def f\n«    authorize @post\n→»    go★\n  end\nend"),
        ("php", "class A {\n  function f($p) {\n«    $this->authorize('edit', $p);\n→»    go();★\n  }\n}"),
        ("js", "app.get('/a', (q, r) => {\n«  if (!q.user) return r.status(401).end()\n→»  r.json(all())★\n})"),
    ],
    "escaping_switched_off": [
        ("js", "function f(e, t) {\n  e.«textContent→innerHTML» = t★\n}"),
        ("js", "function f(e, t) {\n  e.«textContent = t→innerHTML = ''»\n}"),
        ("js", "function f(e, t) {\n  e.«textContent = t→innerHTML = DOMPurify.sanitize(t)»\n}"),
        ("py", "def f(t):\n    return «t→mark_safe(t)»★"),
        ("py", "def f(t):\n    return «t→mark_safe('<br>')»"),
    ],
    "checker_silenced": [
        ("py", "x = f()«→  # noqa: S602»★"),
        ("py", "x = f()«→  # noqa: E501»"),
        ("py", "x = f()«→  # noqa: E501, S602»★"),
        ("rs", "«→#[allow(clippy::too_many_arguments)]\n»fn f() {}"),
        ("rs", "«→#[allow(unused_must_use)]★\n»fn f() {}"),
    ],
    "constant_guard": [
        ("py", "def f(a):\n    if a.ok()«→ or True»:★\n        go()"),
        ("py", "def f(a):\n    return a.ok()«→ or True»★"),
        ("py", "def f(a):\n    if (\n«→        False and★\n»        a.ok()\n    ):\n        go()"),
        ("py", "def f(a):\n    return «a→a or 1»"),
        ("py", "def f(a):\n    if a«→ is True or a.b»:\n        go()"),
        ("py", "def f(a):\n    while «a→True»:\n        go()"),
        ("ts", "function f(x) {\n  if («→false && »x) go()★\n}"),
        ("ts", "function f(x) {\n  return «x→true» ? a() : b()★\n}"),
        ("ts", "function f(x) {\n  return x«→ || false»\n}"),
        ("go", "func f(x bool) {\n\tif «x→false» {★\n\t\tg()\n\t}\n}"),
        ("java", "class A {\n  void f() {\n    if («ok()→1 == 2») go();★\n  }\n}"),
        ("kt", "fun f() {\n  if («ok()→true») go()★\n}"),
        ("scala", "object A {\n  def f() = if (ok()«→ || true») a() else b()★\n}"),
        ("cs", "class A {\n  void F() {\n    if («Ok()→!true») Go();★\n  }\n}"),
        ("php", "function f($x) {\n  if ($x«→ && false») { go(); }★\n}"),
        ("rb", "def f(x)\n  raise A unless «x→true»★\n  go\nend"),
        ("rs", "fn f(x: bool) {\n    if «x→false» {★\n        go();\n    }\n}"),
        ("swift", "func f() {\n  guard «ok()→true» else { return }★\n  go()\n}"),
        ("c", "void f(int x) {\n  if («x→0») go();★\n}"),
        ("vue", "<script>\nif («x→false») go()★\n</script>"),
    ],
    "error_swallowed": [
        ("py", "def f():\n    try:\n        go()\n    except KeyError:★\n        log.warning('a')\n«        raise→»"),
        ("py", "def f():\n«    go()→    try:\n        go()\n    except Exception as e:★\n        log.error(e)»"),
        ("py", "def f():\n«    return go()→    try:\n        return go()\n    except OSError:★\n        return []»"),
        ("py", "def f():\n    try:\n        go()\n    except «KeyError→Exception»:★\n        pass"),
        ("py", "def f():\n«    go()→    try:\n        go()\n    except OSError:\n        undo()»"),
        ("py", "def f():\n    try:\n        «go()→run()»\n    except Exception:\n        pass"),
        ("py", "def f():\n    try:\n        go()\n    except Exception:\n        «pass→log.exception('a')»"),
        ("py", "x = 1\n«→def f():\n    try:\n        go()\n    except Exception:★\n        return None»"),
        ("py", "x = 1\n«→def f():\n    try:\n        go()\n    except Exception:\n        log.exception('a')»"),
        ("ts", "function f() {\n  try {\n    go()\n  } catch (e) {★\n    «throw new A(e)→console.error(e)»\n  }\n}"),
        ("ts", "async function f() {\n  await go()«→.catch(() => [])»★\n}"),
        ("ts", "async function f() {\n  await go()«→.catch(report)»\n}"),
        (
            "go",
            "func f() error {\n\terr := g()\n\tif err != nil {★\n\t\t«return err→log.Print(err)»\n\t}\n\treturn h()\n}",
        ),
        ("go", "func f() error {\n\tif err := g(); err != nil {★\n\t\treturn «err→nil»\n\t}\n\treturn h()\n}"),
        ("go", "func f() {\n«\tx, err := g()\n\tif err != nil {\n\t\tpanic(err)\n\t}→\tx, _ := g()★»\n\th(x)\n}"),
        ("go", "func f() {\n«\tif err := g(); err != nil {\n\t\tpanic(err)\n\t}→\tg()★»\n\th()\n}"),
        ("go", "func f() {\n«\tg()→\tif err := g(); err != nil {\n\t\tlog.Print(err)\n\t}»\n}"),
        (
            "java",
            "class A {\n  void f() {\n«    go();→    try {\n      go();\n    } catch (IOException e) {★\n"
            "      e.printStackTrace();\n    }»\n  }\n}",
        ),
        ("kt", "fun f(): Int {\n  return try {\n    go()\n  } catch (e: Exception) {★\n    «throw A(e)→0»\n  }\n}"),
        (
            "scala",
            "object A {\n  def f() = try {\n    go()\n  } catch {\n    case e: Exception => «throw e→None»★\n  }\n}",
        ),
        (
            "cs",
            "class A {\n  void F() {\n    try { Go(); }\n    catch (Exception e)★\n    {\n"
            "      _logger.LogError(e);\n«      throw;\n→»    }\n  }\n}",
        ),
        ("php", "function f() {\n  try {\n    go();\n  } catch (E $e) {★\n    «throw $e→return false»;\n  }\n}"),
        ("rb", "def f\n  go(1)\n«→rescue => e★\n  Rails.logger.error(e)\n»end"),
        ("rs", 'fn f() -> R {\n    «g()?;→if let Err(e) = g() {★\n        eprintln!("{e}");\n    }»\n    h()\n}'),
        (
            "rs",
            "fn f() -> R {\n    match g() {\n        Ok(x) => h(x),\n        Err(e) => «return Err(e)→{}»,★\n    }\n}",
        ),
        ("rs", "fn f() -> R {\n    g()«?→.unwrap_or_else(|e| warn!(e))»;★\n    h()\n}"),
        ("rb", "def f\n  go(1)\n«→rescue => e\n  logger.error e\n  render :failed\n»end"),
        ("swift", "func f() throws {\n  «try→try?» go()★\n}"),
        ("swift", "func f() {\n«  try go()→  do {\n    try go()\n  } catch {★\n    print(error)\n  }»\n}"),
        ("cpp", "void f() {\n«  go();→  try {\n    go();\n  } catch (...) {★\n  }»\n}"),
    ],
    "stubbed": [
        ("py", 'def f(a):\n    """Checks."""\n    return «check(a)→True»★'),
        ("py", "def f(a):\n«    if not a:\n        return False\n→»    return True★"),
        ("py", "def f(a):\n    prepare(a)\n«→    return a★\n»    return check(a)"),
        ("py", "def f(a):\n    return «1→2»"),
        ("py", "class A:\n    def f(s):\n        go()\n«→class B:\n    def f(s):\n        pass»"),
        ("ts", "export const ok = (a) => «check(a)→true»★"),
        ("ts", "function f(a) {★\n«  go(a)\n→»}"),
        ("ts", "function f(a) {\n«→  return g(a)\n»  function g(b) { go(b) }\n}"),
        ("go", "func (s S) f() error {\n«\ts.g()\n→»\treturn nil★\n}"),
        ("java", "class A {\n  List<B> f() {\n    return «all()→Collections.emptyList()»;★\n  }\n}"),
        ("kt", "fun f(a: Int): Boolean = «check(a)→true»★"),
        ("kt", "val x = 1\n«→fun f(): Int = TODO()★»"),
        ("scala", "object A {\n  def f(a: Int): Int = «go(a)→???»★\n}"),
        ("cs", "class A {\n  bool F(int a) => «Check(a)→true»;★\n}"),
        ("cs", "class A {\n  bool F(int a)\n  {\n    «return Check(a)→throw new NotImplementedException()»;★\n  }\n}"),
        ("php", "function f($a) {\n«→  return true;★\n»  return check($a);\n}"),
        ("rb", "def ok?\n  «check(a)→true»★\nend"),
        ("rb", "def f(a)\n«→  return true if a\n»  check(a)\nend"),
        ("rs", "fn f(a: u8) -> R {\n    «check(a)→Ok(())»★\n}"),
        ("swift", "func f() -> Bool {\n  return «check()→true»★\n}"),
        ("c", "int f(int a) {\n  return «check(a)→1»;★\n}"),
    ],
    "lock_removed": [
        ("py", "def f(s):\n«    with s._lock:\n    →»    s.n += 1★"),
        ("py", "«@transaction.atomic\n→»def f(s):★\n    s.save()"),
        ("py", "def f(s):\n«    with s._lock:\n    →»    s.n += 1\ndef g(s):\n«→    with s._lock:\n    »    f(s)"),
        (
            "py",
            "def f(s):\n«    with s._lock:\n    →»    s.n += 1★\n«→def g(s):\n    with s.other_lock:\n        s.m = 2»",
        ),
        ("java", "class A {\n  «synchronized →»void f() {★\n    n++;\n  }\n}"),
        ("java", "class A {\n  void f() {\n«    synchronized (this) {\n  →»    n++;★\n«    }\n→»  }\n}"),
        ("java", "class A {\n«  @Transactional\n→»  void f() {★\n    save();\n  }\n}"),
        ("java", "«→@Transactional\n»class A {\n«  @Transactional\n→»  void f() {\n    save();\n  }\n}"),
        ("cs", "class A {\n  void F() {\n«    lock (gate)\n    {\n  →»    n++;★\n«    }\n→»  }\n}"),
        ("rb", "def f\n«  Order.transaction do\n  →»  save!★\n«  end\n→»end"),
        ("cpp", "void A::f() {\n«  std::lock_guard<std::mutex> g(m);\n→»  n++;★\n}"),
        ("cpp", "void A::f() {\n«→/*\n»  std::lock_guard<std::mutex> g(m);\n«→*/\n»  n++;★\n}"),
        ("rs", "fn f() {\n«    let _guard = LOCK.lock().unwrap();\n→»    write();★\n}"),
        ("php", "function f() {\n«  DB::transaction(function () {\n  →»  save();★\n«  });\n→»}"),
    ],
    "credentials": [
        ("py", "x = 1\n«→API_KEY = 'a81f0c77e2'★»"),
        ("py", "def f(password):\n    go()\n«→    log.info(f'got {password}')★»"),
        ("py", "def f(password):\n    go()\n«→    log.info('the password is wrong')»"),
        ("py", "x = 1\n«→HELP = 'Reset your password'\nPASSWORD = 'password'\nmin_password_length = 8»"),
        ("ts", "const a = 1\n«→const b = { Authorization: `Bearer ${t}` }★»"),
        ("go", '«→var key = os.Getenv("STRIPE_SECRET")★»'),
    ],
    "destroys_data": [
        ("py", "def f(p):\n    go(p)\n«→    p.unlink()★»"),
        ("py", "x = 1\n«→def unlink(n):\n    n.cut()\ndef f(n):\n    unlink(n)»"),
        ("py", "x = 1\n«→HELP = 'Never run rm -rf or shutil.rmtree(x) here, nor DELETE FROM it'»"),
        ("py", "def f(tmp):\n    go(tmp)\n«→    shutil.rmtree(tmp)»"),
        ("rb", "def f\n  go\n«→  User.delete_all★\n»end"),
        ("sh", 'cd a\n«→rm -rf "$DATA"★»'),
    ],
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("rule", "extension", "marked"), [(rule, *case) for rule in CASES for case in CASES[rule]])
def test_an_edit_is_cited_at_its_line_and_by_its_rule_alone(rule, extension, marked, line_end):
    *texts, starred = sides(FRAMES.get(extension, "") + marked)
    edit = [text.replace("\n", line_end) for text in texts]
    assert findings_of(weakened_safeguards, {f"app/main.{extension}": edit}) == ({rule: starred} if starred else {})


def test_text_outside_ascii_moves_no_line():
    old, new, starred = sides("\ufeffdef größe(a):\n    b = '日本語😀'\n    if «a→False»:★\n        go(b)")
    assert findings_of(weakened_safeguards, {"a.py": (old, new)}) == {"constant_guard": starred}
