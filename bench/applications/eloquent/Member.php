<?php

declare(strict_types=1);

namespace Forum;

use Illuminate\Database\Eloquent\Model;

final class Member extends Model
{
}
