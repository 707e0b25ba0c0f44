<?php

require 'Illuminate/autoload.php';

use Illuminate\Database\Capsule\Manager;
use Illuminate\Database\Eloquent\Model;
use Illuminate\Database\Migrations\{DatabaseMigrationRepository, Migration, Migrator};
use Illuminate\Database\Schema\Blueprint;
use Illuminate\Filesystem\Filesystem;
use Illuminate\Support\Carbon;

// phpcs:disable PSR1.Classes.ClassDeclaration, PSR1.Files.SideEffects
class Author extends Model
{
    protected $guarded = [];

    public function books()
    {
        return $this->hasMany(Book::class)->orderBy('id');
    }
}

class Book extends Model
{
    protected $guarded = [];
    protected $casts = ['details' => 'array'];

    public function author()
    {
        return $this->belongsTo(Author::class);
    }
}

class CreateLibrary extends Migration
{
    public function up()
    {
        Manager::schema()->create('authors', fn (Blueprint $table) => [
            $table->id(), $table->string('name'), $table->timestamps(),
        ]);
        Manager::schema()->create('books', fn (Blueprint $table) => [
            $table->id(), $table->foreignId('author_id')->constrained()->cascadeOnDelete(), $table->string('title'),
            $table->decimal('price'), $table->json('details')->nullable(), $table->timestamps(),
        ]);
    }
}

class AddStock extends Migration
{
    public function up()
    {
        Manager::schema()->table('books', fn (Blueprint $table) => $table->integer('stock')->default(3));
    }

    public function down()
    {
        Manager::schema()->table('books', fn (Blueprint $table) => $table->dropColumn('stock'));
    }
}

return function (int $port, string $schema, string $user, string $password): array {
    Carbon::setTestNow('2024-01-01 12:00:00');
    $manager = new Manager();
    // The settings of a new Laravel application.
    $manager->addConnection([
        'driver' => 'mysql', 'host' => '127.0.0.1', 'port' => $port, 'database' => $schema, 'username' => $user,
        'password' => $password, 'charset' => 'utf8mb4', 'collation' => 'utf8mb4_unicode_ci', 'strict' => true,
    ]);
    $manager->setAsGlobal();
    $manager->bootEloquent();

    $repository = new DatabaseMigrationRepository($manager->getDatabaseManager(), 'migrations');
    $repository->createRepository();
    $migrator = new Migrator($repository, $manager->getDatabaseManager(), new Filesystem());
    // The migrator finds a migration's class by the name of its file.
    $folder = Harness\Scratch::folder();
    $migrate = fn (string $name) => [touch("$folder/$name.php"), count($migrator->run($folder))];

    $reads = fn () => [
        ($page = Book::with('author')->orderBy('id')->paginate(4, page: 2))->items(),
        $page->total(),
        Author::with('books')->withCount('books')->orderBy('id')->get()->toArray(),
        Author::whereHas('books', fn ($books) => $books->where('price', '>', 20))->orderBy('id')->pluck('name'),
        Book::where('details->pages', '>', 300)->count(),
        Book::find(1)?->toArray(),
        Book::sum('price'),
    ];
    $reprice = fn (int $price) => [Book::where('id', '<', 7)->update(['price' => $price]), $reads()];
    $steps = [
        'migrate' => fn () => $migrate('2024_01_01_000000_create_library'),
        'create' => fn () => array_map(
            fn (int $n) => Author::firstOrCreate(['name' => 'Author ' . $n % 3])->books()
                ->create(['title' => "Book $n", 'price' => $n * 2.5, 'details' => ['pages' => $n * 50]])->id,
            range(1, 10),
        ),
        'save' => fn () => Author::find(2)->update(['name' => 'Émile']),
        'commit' => fn () => Manager::transaction(fn () => $reprice(30)),
        'roll back' => fn () => [Manager::beginTransaction(), $reprice(1), Manager::rollBack()],
        'roll back a savepoint' => fn () => Manager::transaction(fn () => [
            $reprice(40), Manager::beginTransaction(), $reprice(2), Manager::rollBack(),
        ]),
        'delete with a cascade' => fn () => Author::destroy(2),
        'add a column' => fn () => $migrate('2024_01_02_000000_add_stock'),
        'undo that migration' => fn () => count($migrator->rollback($folder)),
        'reconnect' => fn () => Manager::connection()->reconnect() && Manager::select('SELECT 1'),
    ];

    return [$steps, $reads];
};
