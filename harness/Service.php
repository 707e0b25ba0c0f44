<?php

declare(strict_types=1);

namespace Harness;

/** A program that a test can pause, kill and start again at the same address. */
abstract class Service
{
    public Process $process;

    /** Starts the program and returns once it serves. */
    abstract protected function launch(): void;

    public function pause(): void
    {
        $this->process->pause();
    }

    public function resume(): void
    {
        $this->process->resume();
    }

    public function kill(): void
    {
        $this->process->kill();
    }

    /** Asks the program to end, and returns its exit code. */
    public function stop(): int
    {
        return $this->process->kill(SIGTERM);
    }

    /** Works whether the program is running, paused or dead. */
    public function restart(): void
    {
        $this->process->stop();
        $this->launch();
    }
}
