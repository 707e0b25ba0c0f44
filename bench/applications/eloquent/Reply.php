<?php

declare(strict_types=1);

namespace Forum;

use Illuminate\Database\Eloquent\Model;
use Illuminate\Database\Eloquent\Relations\BelongsTo;

final class Reply extends Model
{
    protected $guarded = [];
    protected $touches = ['topic', 'member'];

    public function member(): BelongsTo
    {
        return $this->belongsTo(Member::class);
    }

    public function topic(): BelongsTo
    {
        return $this->belongsTo(Topic::class);
    }
}
